; Function Attrs: alwaysinline
define weak void @hook() #0 {
  ret void
}

define void @entry() {
  ret void
}

attributes #0 = { alwaysinline }
