; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-stack-value-aliased
; The first slot is only read. The second is also written, through %out.
define internal i32 @write_then_read(ptr readonly %in, ptr %out) {
  store i32 9, ptr %out
  %v = load i32, ptr %in
  ret i32 %v
}

define i32 @separate(ptr %out) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @write_then_read(ptr %slot, ptr %out)
  ret i32 %r
}

define i32 @aliased() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @write_then_read(ptr %slot, ptr %slot)
  ret i32 %r
}
