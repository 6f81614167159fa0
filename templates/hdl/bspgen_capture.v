// Takes an ADC's data on its own data clock, and hands it to the sample clock. The two have one
// rate and an unknown phase, so a ring is read about half a turn behind where it is written.
module bspgen_capture #(
    parameter BITS = 14
) (
    input  wire            data_clk,
    input  wire [BITS-1:0] pins,
    input  wire            clk,
    input  wire            reset,
    output reg  [BITS-1:0] sample
);
  (* ramstyle = "logic" *) reg [BITS-1:0] ring[0:7];
  reg [BITS-1:0] held;
  reg [2:0] write_at, read_at;
  reg [1:0] running;

  always @(posedge data_clk or posedge reset)
    if (reset) running <= 2'b00;
    else running <= {running[0], 1'b1};

  always @(posedge data_clk) begin
    held           <= pins;
    ring[write_at] <= held;
    write_at       <= running[1] ? write_at + 1'b1 : 3'd0;
  end

  // The writer leaves reset two or three edges after the reader.
  always @(posedge clk or posedge reset)
    if (reset) read_at <= 3'd2;
    else read_at <= read_at + 1'b1;

  always @(posedge clk) sample <= ring[read_at];
endmodule
