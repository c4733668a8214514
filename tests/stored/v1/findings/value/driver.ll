@driver.bytes3 = private constant [18 x i8] c"@f0 returns %llu\0A\00"

declare ptr @__errno_location()

define internal void @driver.observe() {
  ret void
}

declare i32 @f0()

define i32 @main() {
  %v1 = call ptr @__errno_location()
  store i32 0, ptr %v1, align 4
  %v2 = call i32 @f0()
  %v3 = bitcast i32 %v2 to i32
  %v4 = zext i32 %v3 to i64
  %v5 = call ptr @__errno_location()
  %v6 = load i32, ptr %v5, align 4
  %v7 = call i32 (ptr, ...) @printf(ptr @driver.bytes3, i64 %v4)
  store i32 %v6, ptr %v5, align 4
  call void @driver.observe()
  ret i32 0
}

declare i32 @printf(ptr, ...)
