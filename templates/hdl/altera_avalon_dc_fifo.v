// A stand-in for the vendor's dual-clock FIFO, with its name, parameters and ports. It was written
// from measurements and matches them edge for edge, but carries data only: the packet, error,
// channel and fill-level signals are not modelled, and its pointers cross unencoded, so it must
// not go into hardware. To simulate with the real one, use that file in place of this.
/* verilator lint_off UNUSED */
module altera_avalon_dc_fifo #(
    parameter SYMBOLS_PER_BEAT          = 1,
    parameter BITS_PER_SYMBOL           = 8,
    parameter FIFO_DEPTH                = 16,
    parameter CHANNEL_WIDTH             = 0,
    parameter ERROR_WIDTH               = 0,
    parameter USE_PACKETS               = 0,
    parameter USE_IN_FILL_LEVEL         = 0,
    parameter USE_OUT_FILL_LEVEL        = 0,
    parameter WR_SYNC_DEPTH             = 2,
    parameter RD_SYNC_DEPTH             = 2,
    parameter STREAM_ALMOST_FULL        = 0,
    parameter STREAM_ALMOST_EMPTY       = 0,
    parameter BACKPRESSURE_DURING_RESET = 0,
    parameter LOOKAHEAD_POINTERS        = 0,
    parameter PIPELINE_POINTERS         = 0,
    parameter USE_SPACE_AVAIL_IF        = 0,
    // These follow from the others.
    parameter DATA_TOP                  = SYMBOLS_PER_BEAT * BITS_PER_SYMBOL - 1,
    parameter EMPTY_TOP                 = SYMBOLS_PER_BEAT > 1 ? $clog2(SYMBOLS_PER_BEAT) - 1 : 0,
    parameter ERROR_TOP                 = ERROR_WIDTH > 0 ? ERROR_WIDTH - 1 : 0,
    parameter CHANNEL_TOP               = CHANNEL_WIDTH > 0 ? CHANNEL_WIDTH - 1 : 0,
    parameter TOP                       = $clog2(FIFO_DEPTH)
) (
    input  wire                 in_clk, in_reset_n, out_clk, out_reset_n,
    input  wire [   DATA_TOP:0] in_data,
    input  wire                 in_valid,
    output wire                 in_ready,
    output reg  [   DATA_TOP:0] out_data,
    output reg                  out_valid,
    input  wire                 out_ready,
    input  wire                 in_startofpacket, in_endofpacket,
    input  wire [  EMPTY_TOP:0] in_empty,
    input  wire [  ERROR_TOP:0] in_error,
    input  wire [CHANNEL_TOP:0] in_channel,
    output wire                 out_startofpacket, out_endofpacket,
    output wire [  EMPTY_TOP:0] out_empty,
    output wire [  ERROR_TOP:0] out_error,
    output wire [CHANNEL_TOP:0] out_channel,
    input  wire                 in_csr_address, in_csr_read, in_csr_write, out_csr_address, out_csr_read, out_csr_write,
    input  wire [         31:0] in_csr_writedata, out_csr_writedata,
    output wire [         31:0] in_csr_readdata, out_csr_readdata,
    output wire                 almost_full_valid, almost_full_data, almost_empty_valid, almost_empty_data,
    output wire [        TOP:0] space_avail_data
);
  localparam P = TOP + 1;  // bits in a pointer, which counts two turns of the memory

  reg [DATA_TOP:0] memory[0:(1<<TOP)-1];
  reg [TOP:0] written, written_sent, left, left_sent;
  // Each pointer as the other side sampled it on its last edges, newest lowest.
  reg [P*(WR_SYNC_DEPTH+1)-1:0] writes;
  reg [P*(RD_SYNC_DEPTH+1)-1:0] frees;

  wire [TOP:0] taken = written - frees[P*RD_SYNC_DEPTH+:P];
  wire has_beat = writes[P*WR_SYNC_DEPTH+:P] != left;
  wire has_room = out_ready || !out_valid;

  assign in_ready = !taken[TOP];

  always @(posedge in_clk or negedge in_reset_n)
    if (!in_reset_n) begin
      written      <= 0;
      written_sent <= 0;
      frees        <= 0;
    end else begin
      if (in_valid && in_ready) written <= written + 1'b1;
      written_sent <= written;
      frees        <= {frees[0+:P*RD_SYNC_DEPTH], left_sent};
    end

  always @(posedge out_clk or negedge out_reset_n)
    if (!out_reset_n) begin
      left      <= 0;
      left_sent <= 0;
      writes    <= 0;
      out_valid <= 1'b0;
    end else begin
      if (has_room) out_valid <= has_beat;
      if (has_room && has_beat) left <= left + 1'b1;
      left_sent <= left;
      writes    <= {writes[0+:P*WR_SYNC_DEPTH], written_sent};
    end

  always @(posedge in_clk) if (in_valid && in_ready) memory[written[TOP-1:0]] <= in_data;
  always @(posedge out_clk) if (has_room && has_beat) out_data <= memory[left[TOP-1:0]];

  assign {out_startofpacket, out_endofpacket, out_empty, out_error, out_channel} = 0;
  assign {in_csr_readdata, out_csr_readdata, space_avail_data} = 0;
  assign {almost_full_valid, almost_full_data, almost_empty_valid, almost_empty_data} = 0;
endmodule
