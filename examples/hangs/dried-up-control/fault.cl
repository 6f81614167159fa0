#pragma OPENCL EXTENSION cl_intel_channels : enable

channel uint samples __attribute__((io("samples")));
channel uint tuner __attribute__((io("tuner")));

kernel void capture(global uint *restrict out, global uint *restrict frequency, uint count) {
    *frequency = read_channel_intel(tuner);
    for (uint i = 0; i < count; i++)
        out[i] = read_channel_intel(samples);
}
