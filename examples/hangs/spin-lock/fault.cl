kernel void add_up(global const int *restrict terms, volatile global int *total, volatile global int *mutex) {
    int term = terms[get_global_id(0)];
    printf("adding %d\n", term);
    while (atomic_xchg(mutex, 1) == 1)
        ;
    *total += term;
    atomic_xchg(mutex, 0);
}
