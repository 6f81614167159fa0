package require -exact qsys 14.0

set_module_property NAME decimator
set_module_property VERSION 1.0
set_module_property DESCRIPTION "The mean of each 2**SHIFT unsigned samples of one lane"
set_module_property ELABORATION_CALLBACK elaborate

add_fileset QUARTUS_SYNTH QUARTUS_SYNTH "" ""
set_fileset_property QUARTUS_SYNTH TOP_LEVEL decimator
add_fileset_file decimator.v VERILOG PATH decimator.v TOP_LEVEL_FILE

foreach {name default} {WIDTH 16 SHIFT 4} {
    add_parameter $name INTEGER $default
    set_parameter_property $name HDL_PARAMETER true
}

set_parameter_property SHIFT ALLOWED_RANGES 1:19

add_interface clock clock end
add_interface_port clock clk clk Input 1

add_interface reset reset end
set_interface_property reset associatedClock clock
add_interface_port reset reset reset Input 1

foreach {name end direction} {in end Input out start Output} {
    add_interface $name avalon_streaming $end
    set_interface_property $name associatedClock clock
    set_interface_property $name associatedReset reset
    set_interface_property $name dataBitsPerSymbol 8
    add_interface_port $name ${name}_data data $direction WIDTH
    add_interface_port $name ${name}_valid valid $direction 1
}

proc elaborate {} {
    set_module_assignment bspgen.ratio [expr {1 << [get_parameter_value SHIFT]}]:1
    set_module_assignment bspgen.latency 1
    set_module_assignment bspgen.lanes 1
    set_module_assignment bspgen.coding offset-binary
}
