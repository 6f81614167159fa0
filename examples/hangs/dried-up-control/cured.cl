#pragma OPENCL EXTENSION cl_intel_channels : enable

channel uint samples __attribute__((io("samples")));
channel uint tuner __attribute__((io("tuner")));

kernel void capture(global uint *restrict out, global uint *restrict frequency, uint count) {
    bool retuned;
    uint word = read_channel_nb_intel(tuner, &retuned);
    if (retuned)
        *frequency = word;
    for (uint i = 0; i < count; i++)
        out[i] = read_channel_intel(samples);
}
