; RUN: opt -S -passes=scalarizer
; RELEASES: 16 19 22
; KIND: invalid-ir
; CAUSE: The lanes of an invoke's vector result are extracted right after it, past the end of its block.
; FOUND: written from a lead

declare <2 x i32> @unknown()
declare i32 @__gxx_personality_v0(...)

define <2 x i32> @entry() personality ptr @__gxx_personality_v0 {
  %v = invoke <2 x i32> @unknown() to label %ok unwind label %pad

ok:
  %r = add <2 x i32> %v, %v
  ret <2 x i32> %r

pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
