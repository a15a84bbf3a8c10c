# The look of a workbook. Copy this file, change what you like, and name it in a scenario: `theme: my-theme.yaml`.
# Keys that you leave out keep these values.
font: Calibri
paper: A4                 # A4, A3, letter or legal
colours:                  # six hex digits
  primary: 1F3A5F         # titles and headers
  accent: 2A8C8C          # charts and key figures
  tint: EEF3F8            # bands and tiles
  text: 1A1A1A
  muted: 667085           # units and explanations
  rule: D9DFE7            # lines between rows
  input: 0000FF           # the text of input cells
  input_fill: FFF9E5
  changed: FFD58A         # inputs that differ from their value when the workbook was built
  good: 1E7B45
  bad: C0282D
  warn: D98A1F
  cheap: BFE3CC           # the two ends of a heat map
  dear: F6C3B5
