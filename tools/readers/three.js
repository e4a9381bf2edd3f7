// Loads a .glb or .gltf with three.js, and prints the corners of all its triangles in world space as JSON.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InstancedMesh, Matrix4, Mesh, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const path = process.argv[2];
const loader = new GLTFLoader();
// Node can neither fetch a file nor decode an image. The validator checks the images.
loader.register((parser) => {
  const loadBuffer = parser.loadBuffer.bind(parser);
  parser.loadBuffer = (index) => {
    const uri = parser.json.buffers[index].uri;
    return uri ? read(join(dirname(path), decodeURIComponent(uri))) : loadBuffer(index);
  };
  return { name: "files", loadTexture: async () => new Texture() };
});

/** @param {string} file */
async function read(file) {
  return new Uint8Array(await readFile(file)).buffer;
}

/**
 * @param {Mesh} mesh
 * @returns {Matrix4[]}
 */
function placementsOf(mesh) {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) => {
    const matrix = new Matrix4();
    mesh.getMatrixAt(i, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  });
}

const { scene } = await loader.parseAsync(await read(path), "");
scene.updateMatrixWorld();
/** @type {number[][]} */
const corners = [];
scene.traverse((mesh) => {
  if (!(mesh instanceof Mesh)) return;
  const { index, attributes } = mesh.geometry;
  for (const matrix of placementsOf(mesh)) {
    for (const vertex of index.array) {
      corners.push(new Vector3().fromBufferAttribute(attributes.position, vertex).applyMatrix4(matrix).toArray());
    }
  }
});
console.log(JSON.stringify(corners));
