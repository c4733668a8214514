; RUN: -passes=ipsccp<no-func-spec>
; The result of an invoke is replaced, and both its edges stay.
declare void @may_throw()
declare i32 @__gxx_personality_v0(...)

define internal i32 @three() {
  call void @may_throw()
  ret i32 3
}

define i32 @entry() personality ptr @__gxx_personality_v0 {
start:
  %r = invoke i32 @three() to label %done unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %v = phi i32 [ %r, %start ], [ 4, %caught ]
  ret i32 %v
}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1
; applied: ipsccp: @entry: recorded what its parameters or its result can be
; applied: ipsccp: @three: returns poison: every call was replaced by its constant result
; declare void @may_throw()
;
; declare i32 @__gxx_personality_v0(...)
;
; define internal i32 @three() {
;   call void @may_throw()
;   ret i32 poison
; }
;
; define range(i32 3, 5) i32 @entry() personality ptr @__gxx_personality_v0 {
; start:
;   %r = invoke i32 @three()
;           to label %done unwind label %caught
;
; caught:
;   %exception = landingpad { ptr, i32 }
;           catch ptr null
;   br label %done
;
; done:
;   %v = phi i32 [ 3, %start ], [ 4, %caught ]
;   ret i32 %v
; }
