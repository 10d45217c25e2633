// The maps of a report. Users' text reaches the page only as textContent.

// Zoom 0 shows a metre as one pixel.
const NEAR_ZOOM = 0;

function element(tag, text, parent) {
  const made = document.createElement(tag);
  made.textContent = text;
  return parent.appendChild(made);
}

/** A ring's steps as [north, east] in metres, which is Leaflet's order. */
function corners(steps, unit_m) {
  const points = [];
  for (let i = 0, east = 0, south = 0; i < steps.length; i += 2) {
    east += steps[i];
    south += steps[i + 1];
    points.push([-south * unit_m, east * unit_m]);
  }
  return points;
}

function featuresOf(layer) {
  return layer.rows.map(([key, polygons, height_m, cells]) => ({
    layer, key, height_m, cells,
    colour: layer.legend[key][1],
    polygons: polygons.map(rings => rings.map(ring => corners(ring, layer.unit_m))),
  }));
}

class Viewer {
  constructor(section) {
    this.section = section;
    const { size_m, layers } = JSON.parse(this.part("script").textContent);
    this.size_m = size_m;
    this.layers = layers;
    this.features = layers.flatMap(featuresOf);
    this.hidden = new Set();
    this.pictures = [...section.querySelectorAll("figure img")];
    this.photographed = this.pictures.some(picture => picture.alt === "Image");
    section.classList.add("live");
    this.openMap();
    this.showGround();
    this.showFeatures();
    section.querySelectorAll(".legend input").forEach(box => {
      box.onchange = () => {
        const key = layers[box.dataset.layer].legend[box.dataset.key];
        box.checked ? this.hidden.delete(key) : this.hidden.add(key);
        this.showFeatures();
      };
    });
    this.on(".grounds", "change", () => this.showGround());
    this.on(".views", "change", event => this.showView(event.target.value));
    this.on(".find", "keydown", event => event.key === "Enter" && this.find(event.target.value));
    this.on(".figures button", "click", () => this.select(null));
    section.dataset.ready = "";
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  on(selector, event, handle) {
    this.part(selector)?.addEventListener(event, handle);
  }

  get shown() {
    return this.features.filter(each => !this.hidden.has(each.layer.legend[each.key]));
  }

  openMap() {
    const [width_m, height_m] = this.size_m;
    this.bounds = L.latLngBounds([-height_m, 0], [0, width_m]);
    this.map = L.map(this.part(".plan"), {
      crs: L.CRS.Simple, preferCanvas: true, attributionControl: false,
      minZoom: -20, maxZoom: 6, zoomSnap: 0,
    });
    this.map.fitBounds(this.bounds, { padding: [8, 8] });
    this.map.setMinZoom(this.map.getZoom() - 2);
    this.map.on("click", () => this.select(null));
    this.map.on("zoomend", () => this.restyle());
    L.control.scale({ imperial: false }).addTo(this.map);
    this.outlines = L.featureGroup().addTo(this.map);
    this.outlines.on("click", event => this.select(event.propagatedFrom.options.source));
  }

  restyle() {
    const near = this.map.getZoom() > NEAR_ZOOM;
    if (near !== this.near) {
      this.near = near;
      this.outlines.eachLayer(each => each.setStyle(this.look(each.options.source)));
    }
  }

  /** From afar a house is a speck of its colour, and from near by its roof shows through. */
  look({ layer, colour }) {
    if (layer !== this.layers[0]) return { color: colour, weight: 1, fillOpacity: 0 };
    const fillOpacity = this.near && this.photographed ? 0.2 : 0.7;
    return { color: colour, weight: this.near ? 2 : 1, fillOpacity };
  }

  /** Without an image to turn to, the classes' colours would drown those of the polygons. */
  dim() {
    this.ground?.setOpacity(!this.photographed && this.shown.length ? 0.3 : 1);
  }

  showGround() {
    const number = this.part(".grounds :checked")?.value;
    this.picture = this.pictures[number];
    this.ground?.remove();
    if (this.picture) {
      this.ground = L.imageOverlay(this.picture.src, this.bounds, { pane: "tilePane" });
      this.ground.addTo(this.map);
      this.part(".caption").textContent = this.picture.nextElementSibling.textContent;
    }
    this.dim();
    this.city?.drape(this.picture);
  }

  showFeatures() {
    this.near = this.map.getZoom() > NEAR_ZOOM;
    this.outlines.clearLayers();
    // Drawn last, the first rows of the first layer lie on top and take the click.
    for (const source of this.shown.reverse()) {
      const options = { source, bubblingMouseEvents: false, ...this.look(source) };
      this.outlines.addLayer(L.polygon(source.polygons, options));
    }
    this.dim();
    this.city?.build(this.shown);
  }

  showView(view) {
    this.section.classList.toggle("solid", view === "3D");
    if (view !== "3D") return this.map.invalidateSize();
    if (!this.city) {
      try {
        this.city = new City(this.part(".city"), this.size_m, each => this.select(each));
      } catch {
        this.part(".city").textContent = "The 3D view needs WebGL, which this browser has off.";
        return;
      }
      this.city.build(this.shown);
      this.city.drape(this.picture);
      this.city.mark(this.selected);
    }
    this.city.lookAt(this.map.getBounds());
  }

  /** Go to the next row that holds the text, a whole cell before a part of one. */
  find(text) {
    const wanted = text.trim().toLowerCase();
    const holding = test => this.shown.filter(each => each.cells.some(c => test(c.toLowerCase())));
    const whole = wanted ? holding(cell => cell === wanted) : this.shown;
    const found = whole.length ? whole : holding(cell => cell.includes(wanted));
    const number = (found.indexOf(this.selected) + 1) % found.length;
    this.part(".found").textContent = found.length ? `${number + 1} of ${found.length}` : "None";
    this.select(found[number]);
    if (!found.length) return;
    const around = this.outline.getBounds().pad(1);
    this.map.fitBounds(around, { maxZoom: 3.5, animate: false });
    this.city?.lookAt(around);
  }

  select(feature) {
    this.selected = feature;
    this.outline?.remove();
    this.city?.mark(feature);
    const panel = this.part(".figures");
    panel.hidden = !feature;
    if (!feature) return;
    const look = { color: "#00e5ff", weight: 4, fill: false, interactive: false };
    this.outline = L.polygon(feature.polygons, look).addTo(this.map);
    panel.querySelector("b").textContent = feature.layer.name;
    const table = panel.querySelector("tbody");
    table.replaceChildren();
    feature.layer.columns.forEach((column, number) => {
      const row = element("tr", "", table);
      element("th", column, row);
      element("td", feature.cells[number], row);
    });
  }
}

document.querySelectorAll("section.map").forEach(section => new Viewer(section));
