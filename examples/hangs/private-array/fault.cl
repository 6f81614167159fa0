#define WIDTH 2048
#define HEIGHT 1024

kernel void mirror(global uint *restrict image) {
    uint frame[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frame[y][x] = image[y * WIDTH + x];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image[y * WIDTH + x] = frame[y][WIDTH - 1 - x];
}
