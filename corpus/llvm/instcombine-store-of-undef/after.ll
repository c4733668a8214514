@out = global i16 0

define void @entry() {
  ret void
}
