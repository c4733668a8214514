; RUN: -passes=ipsccp
; A dead block stays for as long as its address is taken.
@labels = internal constant [2 x ptr] [ptr blockaddress(@entry, %first), ptr blockaddress(@entry, %second)]

define i32 @entry() {
start:
  %target = load ptr, ptr @labels
  indirectbr ptr %target, [label %first, label %second]
first:
  ret i32 1
second:
  ret i32 2
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 1, infeasible edges removed: 1, dead blocks removed: 1
; @labels = internal constant [2 x ptr] [ptr blockaddress(@entry, %first), ptr blockaddress(@entry, %second)]
;
; define i32 @entry() {
; start:
;   br label %first
;
; first:
;   ret i32 1
;
; second:
;   unreachable
; }
