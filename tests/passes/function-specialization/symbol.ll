; RUN: -passes=function-specialization -force-specialization
; A clone lies where its original does. It is internal, in no comdat, and has no entry count.
$scale = comdat any

define linkonce_odr hidden i8 @scale(i8 %k, i8 %x) addrspace(1) section ".text.hot" partition "part" comdat align 32 !prof !0 {
  %r = mul i8 %k, %x
  ret i8 %r
}

define i8 @entry(i8 noundef %x) {
  %r = call addrspace(1) i8 @scale(i8 3, i8 %x)
  ret i8 %r
}

!0 = !{!"function_entry_count", i64 100}

; EXPECT:
; applied: function-specialization: @scale: specialized as @scale.specialized.1 for %k = 3 (forced)
; $scale = comdat any
;
; define linkonce_odr hidden i8 @scale(i8 %k, i8 %x) addrspace(1) section ".text.hot" partition "part" comdat align 32 !prof !0 {
;   %r = mul i8 %k, %x
;   ret i8 %r
; }
;
; define i8 @entry(i8 noundef %x) {
;   %r = call addrspace(1) i8 @scale.specialized.1(i8 3, i8 %x)
;   ret i8 %r
; }
;
; define internal i8 @scale.specialized.1(i8 %k, i8 %x) addrspace(1) section ".text.hot" partition "part" align 32 {
;   %r = mul i8 3, %x
;   ret i8 %r
; }
;
; !0 = !{!"function_entry_count", i64 100}
