// The pins of an LTC2308. It converts the input that the last word chose, and gives ones until
// CONVERSION cycles of clk have passed, so a read that comes too early is seen.
module bench_ltc2308 #(
    parameter        LANES      = 1,
    parameter [23:0] INPUTS     = 0,  // the input of each lane, three bits each
    parameter [31:0] CONVERSION = 80
) (
    input  wire clk,
    input  wire reset,
    input  wire convst,
    input  wire sck,
    input  wire sdi,
    output wire sdo
);
  reg [5:0] word;
  reg [3:0] rises;
  reg [11:0] result, chosen_sample;
  reg [31:0] age, rounds;
  reg was_high, last_lane;

  wire [LANES*12-1:0] samples;
  bench_samples #(.LANES(LANES), .BITS(12), .SLOT(12)) signal (.first(rounds), .data(samples));

  integer n;
  always @* begin
    chosen_sample = 0;
    last_lane     = 1'b0;
    for (n = 0; n < LANES; n = n + 1)
      if (word == {1'b1, INPUTS[3*n], INPUTS[3*n+2], INPUTS[3*n+1], 2'b10}) begin
        chosen_sample = samples[n*12+:12];
        last_lane     = n == LANES - 1;
      end
  end

  assign sdo = age < CONVERSION || result[11];

  // The pins change just after clk rises, so the chip can look at them when it falls.
  always @(negedge clk or posedge reset)
    if (reset) {word, rises, result, age, rounds, was_high} <= 0;
    else begin
      was_high <= sck;
      age      <= convst ? 0 : age + 1;
      if (convst) begin
        result <= chosen_sample;
        rises  <= 0;
        if (last_lane) rounds <= rounds + 1;
      end
      if (sck && !was_high) begin
        rises <= rises + 1;
        if (rises < 6) word <= {word[4:0], sdi};
      end
      if (!sck && was_high) result <= result << 1;
    end
endmodule
