// The part of other_entry_points.inc that is about arrays, textures and surfaces.
