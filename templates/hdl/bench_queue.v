// An in-order queue: after each launch and its gap, it starts the next kernel that has launches to come.
module bench_queue #(
    parameter KERNELS = 1
) (
    input  wire [KERNELS-1:0] handoff,
    input  wire [KERNELS-1:0] more,
    output reg  [KERNELS-1:0] start
);
  integer from, step;
  always @* begin
    start = 0;
    for (from = 0; from < KERNELS; from = from + 1)
      for (step = 1; step <= KERNELS; step = step + 1)
        if (handoff[from] && start == 0 && more[(from+step)%KERNELS]) start[(from+step)%KERNELS] = 1'b1;
  end
endmodule
