// The validator ships no types.
declare module "gltf-validator";
