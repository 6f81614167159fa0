// Remembers, for each beat in a FIFO, how many beats the source had offered before it.
module bench_offers #(
    parameter SIZE = 4  // 2**SIZE is more than the FIFO holds
) (
    input  wire            clk,
    input  wire            reset,
    input  wire            taken,
    input  wire            lost,
    input  wire [SIZE-1:0] written,
    input  wire [SIZE-1:0] read,
    output wire [    31:0] number    // of the beat at the FIFO's output
);
  reg [31:0] numbers[0:(1<<SIZE)-1];
  reg [31:0] offers;

  assign number = numbers[read];

  always @(posedge clk) if (taken) numbers[written] <= offers;
  always @(posedge clk or posedge reset)
    if (reset) offers <= 0;
    else if (taken || lost) offers <= offers + 1;
endmodule
