// Gives the mean of each 2**SHIFT unsigned samples, one cycle after the last of them.
module decimator #(
    parameter WIDTH = 16,
    parameter SHIFT = 4
) (
    input  wire             clk,
    input  wire             reset,
    input  wire [WIDTH-1:0] in_data,
    input  wire             in_valid,
    output reg  [WIDTH-1:0] out_data,
    output reg              out_valid
);
  reg  [      SHIFT-1:0] count;
  reg  [WIDTH+SHIFT-1:0] sum;
  wire [WIDTH+SHIFT-1:0] total = sum + {{SHIFT{1'b0}}, in_data};

  always @(posedge clk or posedge reset)
    if (reset) begin
      count     <= 0;
      sum       <= 0;
      out_valid <= 1'b0;
    end else begin
      out_valid <= in_valid && &count;
      if (in_valid) begin
        count <= count + 1'b1;
        sum   <= &count ? 0 : total;
      end
    end

  always @(posedge clk) out_data <= total[SHIFT+:WIDTH];
endmodule
