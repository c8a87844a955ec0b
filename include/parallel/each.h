/* Counting macro arguments, and applying a macro to each. */
#ifndef PARALLEL_EACH_H
#define PARALLEL_EACH_H

#define PAR_PASTE_(a, b) a##b
#define PAR_CAT_(a, b) PAR_PASTE_(a, b)
#define PAR_UNWRAP_(...) __VA_ARGS__
#define PAR_FIRST_(first, ...) first
#define PAR_SECOND_(first, second, ...) second
#define PAR_THIRD_(first, second, third, ...) third
#define PAR_APPLY_(macro, ...) macro(__VA_ARGS__)

/* If x begins with parentheses, the first or second of the things in them; else ~. */
#define PAR_FIRST_INSIDE_(x) PAR_PICK_SECOND_(PAR_SHIFT_OUT_ x, ~, ~)
#define PAR_SECOND_INSIDE_(x) PAR_PICK_THIRD_(PAR_SHIFT_OUT_ x, ~, ~, ~)
#define PAR_SHIFT_OUT_(...) ~, __VA_ARGS__, ~,

/* These count the arguments after they have been expanded, which may have made more of them. */
#define PAR_PICK_SECOND_(...) PAR_SECOND_(__VA_ARGS__)
#define PAR_PICK_THIRD_(...) PAR_THIRD_(__VA_ARGS__)

/* The number of arguments. Lists somewhat past the limit count as 66, which their users refuse in words. */
#define PAR_COUNT_(...)                                                                                              \
    PAR_COUNT_PICK_(__VA_ARGS__, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 66, 65, 64, 63, 62, 61, 60, \
                    59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36,  \
                    35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12,  \
                    11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define PAR_COUNT_PICK_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20,     \
                        a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, \
                        a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, \
                        a59, a60, a61, a62, a63, a64, a65, a66, a67, a68, a69, a70, a71, a72, a73, a74, a75, a76, a77, \
                        a78, a79, a80, n, ...)                                                                         \
    n

/* m(n, first) m(n - 1, second) ... m(1, last) */
#define PAR_EACH_(n, m, ...) PAR_CAT_(PAR_EACH_, n)(m, __VA_ARGS__, ~)
#define PAR_EACH_0(m, ...)
#define PAR_EACH_1(m, x, ...) m(1, x) PAR_EACH_0(m, __VA_ARGS__)
#define PAR_EACH_2(m, x, ...) m(2, x) PAR_EACH_1(m, __VA_ARGS__)
#define PAR_EACH_3(m, x, ...) m(3, x) PAR_EACH_2(m, __VA_ARGS__)
#define PAR_EACH_4(m, x, ...) m(4, x) PAR_EACH_3(m, __VA_ARGS__)
#define PAR_EACH_5(m, x, ...) m(5, x) PAR_EACH_4(m, __VA_ARGS__)
#define PAR_EACH_6(m, x, ...) m(6, x) PAR_EACH_5(m, __VA_ARGS__)
#define PAR_EACH_7(m, x, ...) m(7, x) PAR_EACH_6(m, __VA_ARGS__)
#define PAR_EACH_8(m, x, ...) m(8, x) PAR_EACH_7(m, __VA_ARGS__)
#define PAR_EACH_9(m, x, ...) m(9, x) PAR_EACH_8(m, __VA_ARGS__)
#define PAR_EACH_10(m, x, ...) m(10, x) PAR_EACH_9(m, __VA_ARGS__)
#define PAR_EACH_11(m, x, ...) m(11, x) PAR_EACH_10(m, __VA_ARGS__)
#define PAR_EACH_12(m, x, ...) m(12, x) PAR_EACH_11(m, __VA_ARGS__)
#define PAR_EACH_13(m, x, ...) m(13, x) PAR_EACH_12(m, __VA_ARGS__)
#define PAR_EACH_14(m, x, ...) m(14, x) PAR_EACH_13(m, __VA_ARGS__)
#define PAR_EACH_15(m, x, ...) m(15, x) PAR_EACH_14(m, __VA_ARGS__)
#define PAR_EACH_16(m, x, ...) m(16, x) PAR_EACH_15(m, __VA_ARGS__)
#define PAR_EACH_17(m, x, ...) m(17, x) PAR_EACH_16(m, __VA_ARGS__)
#define PAR_EACH_18(m, x, ...) m(18, x) PAR_EACH_17(m, __VA_ARGS__)
#define PAR_EACH_19(m, x, ...) m(19, x) PAR_EACH_18(m, __VA_ARGS__)
#define PAR_EACH_20(m, x, ...) m(20, x) PAR_EACH_19(m, __VA_ARGS__)
#define PAR_EACH_21(m, x, ...) m(21, x) PAR_EACH_20(m, __VA_ARGS__)
#define PAR_EACH_22(m, x, ...) m(22, x) PAR_EACH_21(m, __VA_ARGS__)
#define PAR_EACH_23(m, x, ...) m(23, x) PAR_EACH_22(m, __VA_ARGS__)
#define PAR_EACH_24(m, x, ...) m(24, x) PAR_EACH_23(m, __VA_ARGS__)
#define PAR_EACH_25(m, x, ...) m(25, x) PAR_EACH_24(m, __VA_ARGS__)
#define PAR_EACH_26(m, x, ...) m(26, x) PAR_EACH_25(m, __VA_ARGS__)
#define PAR_EACH_27(m, x, ...) m(27, x) PAR_EACH_26(m, __VA_ARGS__)
#define PAR_EACH_28(m, x, ...) m(28, x) PAR_EACH_27(m, __VA_ARGS__)
#define PAR_EACH_29(m, x, ...) m(29, x) PAR_EACH_28(m, __VA_ARGS__)
#define PAR_EACH_30(m, x, ...) m(30, x) PAR_EACH_29(m, __VA_ARGS__)
#define PAR_EACH_31(m, x, ...) m(31, x) PAR_EACH_30(m, __VA_ARGS__)
#define PAR_EACH_32(m, x, ...) m(32, x) PAR_EACH_31(m, __VA_ARGS__)
#define PAR_EACH_33(m, x, ...) m(33, x) PAR_EACH_32(m, __VA_ARGS__)
#define PAR_EACH_34(m, x, ...) m(34, x) PAR_EACH_33(m, __VA_ARGS__)
#define PAR_EACH_35(m, x, ...) m(35, x) PAR_EACH_34(m, __VA_ARGS__)
#define PAR_EACH_36(m, x, ...) m(36, x) PAR_EACH_35(m, __VA_ARGS__)
#define PAR_EACH_37(m, x, ...) m(37, x) PAR_EACH_36(m, __VA_ARGS__)
#define PAR_EACH_38(m, x, ...) m(38, x) PAR_EACH_37(m, __VA_ARGS__)
#define PAR_EACH_39(m, x, ...) m(39, x) PAR_EACH_38(m, __VA_ARGS__)
#define PAR_EACH_40(m, x, ...) m(40, x) PAR_EACH_39(m, __VA_ARGS__)
#define PAR_EACH_41(m, x, ...) m(41, x) PAR_EACH_40(m, __VA_ARGS__)
#define PAR_EACH_42(m, x, ...) m(42, x) PAR_EACH_41(m, __VA_ARGS__)
#define PAR_EACH_43(m, x, ...) m(43, x) PAR_EACH_42(m, __VA_ARGS__)
#define PAR_EACH_44(m, x, ...) m(44, x) PAR_EACH_43(m, __VA_ARGS__)
#define PAR_EACH_45(m, x, ...) m(45, x) PAR_EACH_44(m, __VA_ARGS__)
#define PAR_EACH_46(m, x, ...) m(46, x) PAR_EACH_45(m, __VA_ARGS__)
#define PAR_EACH_47(m, x, ...) m(47, x) PAR_EACH_46(m, __VA_ARGS__)
#define PAR_EACH_48(m, x, ...) m(48, x) PAR_EACH_47(m, __VA_ARGS__)
#define PAR_EACH_49(m, x, ...) m(49, x) PAR_EACH_48(m, __VA_ARGS__)
#define PAR_EACH_50(m, x, ...) m(50, x) PAR_EACH_49(m, __VA_ARGS__)
#define PAR_EACH_51(m, x, ...) m(51, x) PAR_EACH_50(m, __VA_ARGS__)
#define PAR_EACH_52(m, x, ...) m(52, x) PAR_EACH_51(m, __VA_ARGS__)
#define PAR_EACH_53(m, x, ...) m(53, x) PAR_EACH_52(m, __VA_ARGS__)
#define PAR_EACH_54(m, x, ...) m(54, x) PAR_EACH_53(m, __VA_ARGS__)
#define PAR_EACH_55(m, x, ...) m(55, x) PAR_EACH_54(m, __VA_ARGS__)
#define PAR_EACH_56(m, x, ...) m(56, x) PAR_EACH_55(m, __VA_ARGS__)
#define PAR_EACH_57(m, x, ...) m(57, x) PAR_EACH_56(m, __VA_ARGS__)
#define PAR_EACH_58(m, x, ...) m(58, x) PAR_EACH_57(m, __VA_ARGS__)
#define PAR_EACH_59(m, x, ...) m(59, x) PAR_EACH_58(m, __VA_ARGS__)
#define PAR_EACH_60(m, x, ...) m(60, x) PAR_EACH_59(m, __VA_ARGS__)
#define PAR_EACH_61(m, x, ...) m(61, x) PAR_EACH_60(m, __VA_ARGS__)
#define PAR_EACH_62(m, x, ...) m(62, x) PAR_EACH_61(m, __VA_ARGS__)
#define PAR_EACH_63(m, x, ...) m(63, x) PAR_EACH_62(m, __VA_ARGS__)
#define PAR_EACH_64(m, x, ...) m(64, x) PAR_EACH_63(m, __VA_ARGS__)
#define PAR_EACH_65(m, x, ...) m(65, x) PAR_EACH_64(m, __VA_ARGS__)
#define PAR_EACH_66(m, x, ...) m(66, x) PAR_EACH_65(m, __VA_ARGS__)

#endif
