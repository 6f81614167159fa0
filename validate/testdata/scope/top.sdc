create_clock -period 20 [get_ports fpga_clk_50]
create_clock -name tck -period 40 altera_reserved_tck
derive_pll_clocks
set_clock_groups -asynchronous -group [get_clocks tck]
set_false_path -from * -to [get_ports {fpga_led_output[*]}]
