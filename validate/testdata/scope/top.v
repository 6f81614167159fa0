// The board's top level.
module top (
	fpga_clk_50,
	fpga_reset_n,
	fpga_led_output,   // four of the ten (the rest are free)
//	fpga_button,
	memory_mem_a,
	/* the processor's serial port, ); */
	uart_tx,
	probe_d
//	, probe_otr
);

  input  wire        fpga_clk_50;
  input  wire        fpga_reset_n;
  output wire [3:0]  fpga_led_output;
  output wire [14:0] memory_mem_a;
  output wire        uart_tx;
  input  wire [11:0] probe_d;

  wire        kernel_clk;
  wire [29:0] count;

  system the_system (
	.reset_50_reset_n                (fpga_reset_n),
	.clk_50_clk                      (fpga_clk_50),
	.kernel_clk_clk                  (kernel_clk),
	.memory_mem_a                    (memory_mem_a),
	.probe_d                         (probe_d),
	.tone_ready                      (1'b1),
	.peripheral_hps_io_uart0_inst_TX (uart_tx)   // the last port
//	.unused                          (),
  );

  counter heartbeat (.clk(kernel_clk), .count(count));
  assign fpga_led_output = count[29:26];

endmodule

module counter(clk, count);
  input clk;
  output reg [29:0] count;
  always @(posedge clk) count <= count + 1'b1;
endmodule
