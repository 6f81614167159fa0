__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void darken(global uchar *restrict image, uint pixels) {
    size_t i = get_global_id(0);
    if (i < pixels)
        image[i] /= 2;
}
