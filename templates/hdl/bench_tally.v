// Counts the edges on which `when` is high.
module bench_tally (
    input  wire        clk,
    input  wire        reset,
    input  wire        when,
    output reg  [31:0] count
);
  always @(posedge clk or posedge reset)
    if (reset) count <= 0;
    else if (when) count <= count + 1;
endmodule
