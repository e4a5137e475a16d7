/* Lays the installer out for start.cpp: its code in the first page, and a page that nothing uses after all the rest. */
ENTRY(installer_start)

SECTIONS {
  .installer_start : { *(.installer_start) }
} INSERT BEFORE .note.ABI-tag;

/* The kernel clears the rest of the last page that comes from the file, and fails if that is missing. So none is left. */
SECTIONS {
  .installer_end : { . = ALIGN(4096); installer_end = .; BYTE(0); . = ALIGN(4096); }
} INSERT BEFORE .bss;
