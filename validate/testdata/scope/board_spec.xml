<?xml version="1.0"?>
<!-- A Cyclone V SoC variant in the vendor's layout, with two channels added by hand. -->
<board version="14.1" name="scope">

  <compile project="top" revision="top" qsys_file="system.qsys" generic_kernel="0">
    <generate cmd="qsys-generate system.qsys"/>
    <synthesize cmd="quartus_sh --flow compile top -c top"/>
    <auto_migrate platform_type="c5soc">
      <include fixes=""/>
      <exclude fixes=""/>
    </auto_migrate>
  </compile>

  <device device_model="5csxfc6d6f31c8es_dm.xml">
    <used_resources>
      <alms num="1200"/> <!-- measured with no kernel -->
      <ffs num="2000"/>
      <dsps num="0"/>
      <rams num="24"/>
    </used_resources>
  </device>

	<global_mem max_bandwidth="6400">
		<interface name="acl_iface" port="kernel_mem0" type="slave" width="256" maxburst="16" latency="240" address="0x00000000" size="0x40000000"/>
	</global_mem>
  <host>
    <kernel_config start="0x00000000" size="0x0100000"/>
  </host>
  <interfaces>
    <interface name="acl_iface" port="kernel_cra" type="master" width="64" misc="0"/>
    <interface name="acl_iface" port="kernel_irq" type="irq" width="1"/>
    <kernel_clk_reset clk="acl_iface.kernel_clk" clk2x="acl_iface.kernel_clk2x" reset="acl_iface.kernel_reset"/>
  </interfaces>
  <channels>
    <interface name="probe_fifo" port="out" type="streamsource" width="16" chan_id="probe"/>
    <interface name="tone_fifo" port="in" type="streamsink" width="32" chan_id="tone"/>
    <!-- <interface name="spare_fifo" port="in" type="streamsink" width="8" chan_id="spare"/> -->
  </channels>
</board>
