// The test signal: RATIO samples of LANES lanes, from sample number `first` on. Every lane and
// sample differs, so a swapped, shifted or stale one shows.
module bench_samples #(
    parameter FIRST_LANE = 0,
    parameter LANES      = 1,
    parameter RATIO      = 1,
    parameter BITS       = 8,
    parameter SLOT       = 8,
    parameter FLIP       = 0,  // invert the top bit, between offset binary and two's complement
    parameter SIGNED     = 0,  // extend the top bit through the slot
    parameter RAMP       = 0
) (
    input  wire [                31:0] first,
    output wire [RATIO*LANES*SLOT-1:0] data
);
  genvar n;
  generate
    for (n = 0; n < RATIO * LANES; n = n + 1) begin : slot
      localparam [31:0] LANE = FIRST_LANE + n % LANES;
      localparam [63:0] LEAD = (64'd1 << BITS) / 16 * LANE;
      wire [31:0] number = first + n / LANES;
      wire [31:0] mixed = (number + (LANE + 1) * 32'h3c6ef372) * 32'h9e3779b1;
      wire [BITS-1:0] raw = RAMP != 0 ? number[BITS-1:0] + LEAD[BITS-1:0] : mixed[31-:BITS];
      wire [BITS-1:0] coded = raw ^ {FLIP != 0, {(BITS - 1) {1'b0}}};
      wire [SLOT+BITS-1:0] padded = {{SLOT{SIGNED != 0 && coded[BITS-1]}}, coded};
      wire unused = &{1'b0, mixed, padded};
      assign data[n*SLOT+:SLOT] = padded[SLOT-1:0];
    end
  endgenerate
endmodule
