// The user's logic at a far end. It has BEATS turns in each EDGES edges, and stops after LIMIT beats.
module bench_end #(
    parameter [63:0] EDGES    = 1,
    parameter [63:0] BEATS    = 1,
    parameter [63:0] LIMIT    = 1,
    parameter        CAN_WAIT = 0,
    parameter        SOURCE   = 1
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        able,    // the FIFO's half of the handshake
    output wire        offer,   // this end's half
    output wire        missed,  // a beat is lost, or a sink that has started gets none
    output reg  [63:0] used     // beats moved or lost
);
  reg [63:0] credit;
  wire turn = credit + BEATS >= EDGES;

  assign offer  = turn && used != LIMIT;
  assign missed = offer && !able && CAN_WAIT == 0 && (SOURCE != 0 || used != 0);

  always @(posedge clk or posedge reset)
    if (reset) {credit, used} <= 0;
    else begin
      credit <= turn ? credit + BEATS - EDGES : credit + BEATS;
      if (offer && able || missed && SOURCE != 0) used <= used + 1;
    end
endmodule
