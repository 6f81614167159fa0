source $::env(ALTERAOCLSDKROOT)/ip/board/bsp/adjust_plls.tcl
