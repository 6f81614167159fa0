// Counts what happens on one channel, for as long as `open` is high.
module bench_counts (
    input  wire        far_clk,
    input  wire        kernel_clk,
    input  wire        in_clk,
    input  wire        out_clk,
    input  wire        reset,
    input  wire        open,
    input  wire        kernel_moves,
    input  wire        missed,
    input  wire        fifo_takes,
    input  wire        fifo_gives,
    output reg  [63:0] beats,
    output reg  [63:0] faults,
    output reg  [63:0] written,
    output reg  [63:0] read,
    output wire [63:0] peak_fill
);
  reg  [63:0] peak;
  wire [63:0] fill = written - read;

  assign peak_fill = fill > peak ? fill : peak;

  always @(posedge kernel_clk or posedge reset)
    if (reset) beats <= 0;
    else if (open && kernel_moves) beats <= beats + 1;

  always @(posedge far_clk or posedge reset)
    if (reset) faults <= 0;
    else if (open && missed) faults <= faults + 1;

  always @(posedge in_clk or posedge reset)
    if (reset) written <= 0;
    else if (open && fifo_takes) written <= written + 1;

  // Only a read lowers the fill, so its peak is seen just before one, or at the end.
  always @(posedge out_clk or posedge reset)
    if (reset) {read, peak} <= 0;
    else if (open && fifo_gives) begin
      read <= read + 1;
      peak <= peak_fill;
    end
endmodule
