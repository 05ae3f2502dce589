// libcuda's arrays, textures and surfaces, and its 3D and batched copies.
