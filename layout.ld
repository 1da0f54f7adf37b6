/* Linux maps a program in blocks of 64 kB or more, so code that an idle venue never runs is kept apart from the rest. */
SECTIONS {
  .text.grouped : {
    *(.text.*matrix_sdk* .text.*vodozemac* .text.*dalek* .text.*rmp_serde* .text.*deadpool* .text.*sqlite*)
    *(.text.*rustfft* .text.*rubato* .text.*ropus* .text.*earshot*)
    *(.text.*rmcp* .text.*schemars* .text.*rumqttc* .text.*html5ever*)
    *(.text.*ruma_events*)
    *(.text.*stackchan_adapters*)
    *(SORT_BY_NAME(.text._*))
  }
} INSERT AFTER .text;
