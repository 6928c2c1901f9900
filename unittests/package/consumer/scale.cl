// Text that an embedding must keep: "quotes", \ and ; and ${name}, )" and 3 × 1.
kernel void scale(global int *data) { data[get_global_id(0)] *= 3; }
