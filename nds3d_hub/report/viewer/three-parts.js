// What city.js uses of three.js. The rest is left out of the report.
export {
  BufferAttribute, BufferGeometry, Color, DoubleSide, Mesh, MeshBasicMaterial, PerspectiveCamera,
  PlaneGeometry, Raycaster, Scene, ShapeUtils, SRGBColorSpace, Texture, Vector2, WebGLRenderer,
} from "three";
export { MapControls } from "three/addons/controls/MapControls.js";
