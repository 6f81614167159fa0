#define WIDTH 2048
#define HEIGHT 1024

kernel void mirror(global uint *restrict image) {
    for (int y = 0; y < HEIGHT; y++) {
        uint line[WIDTH];
        for (int x = 0; x < WIDTH; x++)
            line[x] = image[y * WIDTH + x];
        for (int x = 0; x < WIDTH; x++)
            image[y * WIDTH + x] = line[WIDTH - 1 - x];
    }
}
