kernel void add_up(global const int *restrict terms, volatile global int *total) {
    atomic_add(total, terms[get_global_id(0)]);
}
