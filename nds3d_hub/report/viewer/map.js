// The maps of a report. Users' text reaches the page only as textContent.

// A polygon of fewer pixels is drawn as a speck.
const SPECK_PX = 4;

function element(tag, text, parent) {
  const made = document.createElement(tag);
  made.textContent = text;
  return parent.appendChild(made);
}

/** Turn a ring's steps into metres east and south, in place, and widen the box round them. */
function place(ring, unit_m, box) {
  for (let i = 0, east = 0, south = 0; i < ring.length; i += 2) {
    ring[i] = (east += ring[i]) * unit_m;
    ring[i + 1] = (south += ring[i + 1]) * unit_m;
    box[0] = Math.min(box[0], ring[i]);
    box[1] = Math.min(box[1], ring[i + 1]);
    box[2] = Math.max(box[2], ring[i]);
    box[3] = Math.max(box[3], ring[i + 1]);
  }
}

function featuresOf(layer, number) {
  return layer.rows.map(([key, polygons, height_m, cells]) => {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    polygons.forEach(rings => rings.forEach(ring => place(ring, layer.unit_m, box)));
    const colour = layer.legend[key][1];
    return { layer, key, polygons, height_m, cells, box, colour, onTop: number === 0 };
  });
}

function pathOf(feature) {
  const path = new Path2D();
  for (const ring of feature.polygons.flat()) {
    path.moveTo(ring[0], ring[1]);
    for (let i = 2; i < ring.length; i += 2) path.lineTo(ring[i], ring[i + 1]);
    path.closePath();
  }
  return path;
}

function meets({ box }, left, top, right, bottom) {
  return box[0] <= right && box[1] <= bottom && box[2] >= left && box[3] >= top;
}

/** Polygons drawn into tiles. An object of Leaflet's for each would take seconds to make. */
const Outlines = L.GridLayer.extend({
  features: [],

  createTile({ x, y, z }) {
    const tile = document.createElement("canvas"), side_px = this.getTileSize().x;
    tile.width = tile.height = Math.round(side_px * devicePixelRatio);
    const pen = tile.getContext("2d"), pixel_m = 2 ** -z, side_m = side_px * pixel_m;
    pen.scale(tile.width / side_m, tile.width / side_m);
    pen.translate(-x * side_m, -y * side_m);
    const reach = [x - 0.02, y - 0.02, x + 1.02, y + 1.02].map(edge => edge * side_m);
    // Drawn last, the first rows of the first layer lie on top.
    for (const each of this.features.filter(one => meets(one, ...reach)).reverse()) {
      this.paint(pen, each, pixel_m);
    }
    return tile;
  },

  paint(pen, feature, pixel_m) {
    const [left, top, right, bottom] = feature.box;
    const across_px = Math.max(right - left, bottom - top) / pixel_m;
    pen.fillStyle = pen.strokeStyle = feature.colour;
    if (across_px < SPECK_PX) {
      pen.fillRect(left, top, Math.max(right - left, pixel_m), Math.max(bottom - top, pixel_m));
      return;
    }
    const path = pathOf(feature), near = across_px > 3 * SPECK_PX;
    if (feature.onTop) {
      pen.globalAlpha = near ? this.options.fillOpacity : 1;
      pen.fill(path, "evenodd");
      pen.globalAlpha = 1;
    }
    if (near) {
      Object.assign(pen, { lineWidth: (feature.onTop ? 2 : 1) * pixel_m, lineJoin: "round" });
      pen.stroke(path);
    }
  },

  under({ lat, lng }) {
    const pen = document.createElement("canvas").getContext("2d");
    const near = this.features.filter(each => meets(each, lng, -lat, lng, -lat));
    return near.find(each => pen.isPointInPath(pathOf(each), lng, -lat, "evenodd"));
  },
});

/** Pairs of east and south. */
function corners(ring) {
  return Array.from({ length: ring.length / 2 }, (_, i) => ring.slice(2 * i, 2 * i + 2));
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
      crs: L.CRS.Simple, attributionControl: false, fadeAnimation: false,
      minZoom: -20, maxZoom: 6, zoomSnap: 0,
    });
    this.map.fitBounds(this.bounds, { padding: [8, 8] });
    this.map.setMinZoom(this.map.getZoom() - 2);
    L.control.scale({ imperial: false }).addTo(this.map);
    const fillOpacity = this.photographed ? 0.2 : 0.7;
    this.outlines = new Outlines({ minZoom: -20, fillOpacity, pane: "overlayPane" });
    this.map.on("click", event => this.select(this.outlines.under(event.latlng)));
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
    this.outlines.features = this.shown;
    // Leaflet's redraw() asks for tiles of a fractional zoom.
    this.outlines.remove().addTo(this.map);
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
    const northEast = ring => corners(ring).map(([east, south]) => [-south, east]);
    this.outline = L.polygon(feature.polygons.map(rings => rings.map(northEast)), look).addTo(this.map);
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
