#pragma OPENCL EXTENSION cl_intel_channels : enable

#define COLUMNS 64

channel int row[2] __attribute__((depth(4)));
channel int sum __attribute__((depth(1)));
channel int mean __attribute__((depth(1)));
channel int result __attribute__((depth(1)));

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void scatter(global int *restrict table) {
    size_t y = get_local_id(0);
    for (int x = 0; x < COLUMNS; x++) {
        if (y == 0)
            write_channel_intel(row[0], table[x]);
        else
            write_channel_intel(row[1], table[COLUMNS + x]);
    }
    if (y == 1)
        table[0] = read_channel_intel(result);
}

kernel void gather(void) {
    int total = 0;
    for (int x = 0; x < COLUMNS; x++) {
        total += read_channel_intel(row[0]);
        total += read_channel_intel(row[1]);
    }
    write_channel_intel(sum, total);
}

kernel void average(void) { write_channel_intel(mean, read_channel_intel(sum) / (2 * COLUMNS)); }

kernel void limit(void) { write_channel_intel(result, min(read_channel_intel(mean), 255)); }
