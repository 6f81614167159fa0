package require -exact qsys 16.1

set_module_property NAME probe_sampler
set_module_property ELABORATION_CALLBACK elaborate

add_fileset synth QUARTUS_SYNTH "" ""
set_fileset_property synth TOP_LEVEL sampler

add_parameter BITS INTEGER 8
set_parameter_property BITS ALLOWED_RANGES 1:32
add_parameter CAN_STALL BOOLEAN true

add_interface clock clock end
add_interface_port clock clk clk Input 1

add_interface reset reset end
set_interface_property reset associatedClock clock
add_interface_port reset reset_n reset_n Input 1

add_interface pins conduit end
add_interface_port pins adc d Input "((BITS - 1)) - (0) + 1"

proc whole_bytes {bits} {
    return [expr {($bits + 7) / 8 * 8}]
}

proc elaborate {} {
    add_interface samples avalon_streaming start
    set_interface_property samples associatedClock clock
    set_interface_property samples associatedReset reset
    set_interface_property samples dataBitsPerSymbol 8
    add_interface_port samples data data Output [whole_bytes [get_parameter_value BITS]]
    foreach {role direction} {valid Output ready Input} {
        add_interface_port samples $role $role $direction 1
    }
    if {![get_parameter_value CAN_STALL]} {
        set_port_property ready TERMINATION true
    }
}
