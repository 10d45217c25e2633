// The buildings as blocks on level ground. x is east, y is up and z is south, in metres.

const MARK_COLOUR = "#00e5ff";

/** Triangles that are gathered for one mesh, each with the feature that it belongs to. */
class Faces {
  places = [];
  colours = [];
  owners = [];

  add(owner, { r, g, b }, light, ...points) {
    for (const point of points) {
      this.places.push(...point);
      this.colours.push(r * light, g * light, b * light);
    }
    this.owners.push(owner);
  }

  mesh(options) {
    const geometry = new THREE.BufferGeometry();
    for (const [name, values] of [["position", this.places], ["color", this.colours]]) {
      geometry.setAttribute(name, new THREE.BufferAttribute(new Float32Array(values), 3));
    }
    const look = { vertexColors: true, side: THREE.DoubleSide, ...options };
    const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(look));
    mesh.userData.owners = this.owners;
    return mesh;
  }
}

function extrude(feature, colour, walls, roofs) {
  const top = Math.max(feature.height_m, 0.1); // What has no height lies flat.
  for (const polygon of feature.polygons) {
    const rings = polygon.map(ring => corners(ring).map(point => new THREE.Vector2(...point)));
    for (const ring of rings) {
      ring.forEach((a, number) => {
        const b = ring[(number + 1) % ring.length];
        const light = 0.25 + 0.5 * Math.abs(Math.cos(Math.atan2(b.y - a.y, b.x - a.x) - 0.5));
        walls.add(feature, colour, light, [a.x, 0, a.y], [b.x, 0, b.y], [b.x, top, b.y]);
        walls.add(feature, colour, light, [a.x, 0, a.y], [b.x, top, b.y], [a.x, top, a.y]);
      });
    }
    const triangles = THREE.ShapeUtils.triangulateShape(rings[0], rings.slice(1));
    const points = rings.flat();
    for (const triangle of triangles) {
      roofs.add(feature, colour, 1, ...triangle.map(n => [points[n].x, top, points[n].y]));
    }
  }
}

class City {
  constructor(holder, size_m, select) {
    this.holder = holder;
    this.size_m = size_m;
    this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    this.renderer.setPixelRatio(devicePixelRatio);
    this.scene = new THREE.Scene();
    this.camera = new THREE.PerspectiveCamera(40);
    this.blocks = [];
    const canvas = holder.appendChild(this.renderer.domElement);
    this.controls = new THREE.MapControls(this.camera, canvas);
    Object.assign(this.controls, { maxPolarAngle: 1.45, zoomToCursor: true, minDistance: 5 });
    this.controls.addEventListener("change", () => this.draw());
    const plane = new THREE.PlaneGeometry(...size_m).rotateX(-Math.PI / 2);
    const behind = { depthWrite: false };
    this.ground = new THREE.Mesh(plane, new THREE.MeshBasicMaterial(behind));
    this.ground.position.set(size_m[0] / 2, 0, size_m[1] / 2);
    this.ground.renderOrder = -1;
    this.scene.add(this.ground);
    let pressed;
    canvas.addEventListener("pointerdown", event => { pressed = event; });
    canvas.addEventListener("click", event => {
      const dragged = Math.hypot(event.x - pressed.x, event.y - pressed.y) > 4;
      if (!dragged) select(this.under(event));
    });
    new ResizeObserver(() => this.draw()).observe(holder);
  }

  replace(old, meshes) {
    for (const mesh of old) {
      this.scene.remove(mesh);
      mesh.geometry.dispose();
    }
    meshes.forEach(mesh => this.scene.add(mesh));
    this.draw();
    return meshes;
  }

  build(features) {
    const walls = new Faces(), roofs = new Faces();
    for (const each of features) {
      if (each.onTop) extrude(each, new THREE.Color(each.colour), walls, roofs);
    }
    this.blocks = this.replace(this.blocks, [walls.mesh(), roofs.mesh()]);
    const [width_m, height_m] = this.size_m;
    const uv = new Float32Array(roofs.places.length / 3 * 2);
    for (let i = 0; i < uv.length / 2; i++) {
      uv[2 * i] = roofs.places[3 * i] / width_m;
      uv[2 * i + 1] = 1 - roofs.places[3 * i + 2] / height_m;
    }
    this.blocks[1].geometry.setAttribute("uv", new THREE.BufferAttribute(uv, 2));
    this.dress();
  }

  /** Lay a picture on the ground, and the image on the roofs too. */
  drape(picture) {
    this.texture?.dispose();
    this.texture = picture ? new THREE.Texture(picture) : null;
    if (picture) {
      const sharp = { colorSpace: THREE.SRGBColorSpace, anisotropy: 8, needsUpdate: true };
      Object.assign(this.texture, sharp);
    }
    this.onRoofs = picture?.alt === "Image";
    this.dress();
  }

  dress() {
    const map = this.texture ?? null;
    this.ground.material.color.set(map ? "#ffffff" : "#404040");
    Object.assign(this.ground.material, { map, needsUpdate: true });
    const roof = { map: this.onRoofs ? map : null, vertexColors: !this.onRoofs, needsUpdate: true };
    Object.assign(this.blocks[1].material, roof);
    this.draw();
  }

  mark(feature) {
    const faces = new Faces();
    if (feature) extrude(feature, new THREE.Color(MARK_COLOUR), faces, faces);
    const inFront = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };
    this.marked = this.replace(this.marked ?? [], feature ? [faces.mesh(inFront)] : []);
  }

  /** Look from the south at this ground of the plan. */
  lookAt(bounds) {
    const { lat, lng } = bounds.getCenter();
    const distance = Math.max(bounds.getNorth() - bounds.getSouth(), 80) * 1.25;
    this.controls.target.set(lng, 0, -lat);
    this.camera.position.set(lng, 0.65 * distance, -lat + 0.8 * distance);
    this.controls.update();
    this.draw();
  }

  under({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.holder;
    const ray = new THREE.Raycaster();
    const point = new THREE.Vector2(2 * offsetX / clientWidth - 1, 1 - 2 * offsetY / clientHeight);
    ray.setFromCamera(point, this.camera);
    const [hit] = ray.intersectObjects(this.blocks);
    return hit?.object.userData.owners[hit.faceIndex];
  }

  /** Once a frame, however many changes ask for it. */
  draw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const { clientWidth, clientHeight } = this.holder;
      if (!clientWidth) return;
      const distance = this.controls.getDistance();
      const far = 2 * (distance + Math.hypot(...this.size_m));
      Object.assign(this.camera, { aspect: clientWidth / clientHeight, near: distance / 50, far });
      this.camera.updateProjectionMatrix();
      this.renderer.setSize(clientWidth, clientHeight);
      this.renderer.render(this.scene, this.camera);
      this.holder.dataset.drawn = "";
    });
  }
}
