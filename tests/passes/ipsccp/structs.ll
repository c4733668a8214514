; RUN: -passes=ipsccp<no-func-spec>
; Fields are tracked one by one, through calls and overflow checks.
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define internal { i32, i32 } @pair(i32 %x) {
  %first = insertvalue { i32, i32 } poison, i32 %x, 0
  %both = insertvalue { i32, i32 } %first, i32 9, 1
  ret { i32, i32 } %both
}

define i32 @entry(i16 %narrow) {
  %x = zext i16 %narrow to i32
  %pair = call { i32, i32 } @pair(i32 %x)
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, 1
  %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %checked, 0
  %overflow = extractvalue { i32, i1 } %checked, 1
  %r = select i1 %overflow, i32 0, i32 %sum
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 3
; applied: ipsccp: @pair: recorded what its parameters or its result can be
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; applied: ipsccp: @entry: recorded what its parameters or its result can be
; declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32) #0
;
; define internal { i32, i32 } @pair(i32 range(i32 0, 65536) %x) {
;   %first = insertvalue { i32, i32 } poison, i32 %x, 0
;   %both = insertvalue { i32, i32 } %first, i32 9, 1
;   ret { i32, i32 } %both
; }
;
; define range(i32 9, 65545) i32 @entry(i16 %narrow) {
;   %x = zext i16 %narrow to i32
;   %pair = call { i32, i32 } @pair(i32 %x)
;   %a = extractvalue { i32, i32 } %pair, 0
;   %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 9)
;   %sum = extractvalue { i32, i1 } %checked, 0
;   ret i32 %sum
; }
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(none) }
