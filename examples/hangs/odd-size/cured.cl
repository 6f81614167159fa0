// The host pads the image to a multiple of 64 pixels.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void darken(global uchar *restrict image) {
    image[get_global_id(0)] /= 2;
}
