//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Lane r of the two vectors holds 1<<r.
DATA laneBits<>+0(SB)/8, $0x0000000200000001
DATA laneBits<>+8(SB)/8, $0x0000000800000004
DATA laneBits<>+16(SB)/8, $0x0000002000000010
DATA laneBits<>+24(SB)/8, $0x0000008000000040
DATA laneBits<>+32(SB)/8, $0x0000020000000100
DATA laneBits<>+40(SB)/8, $0x0000080000000400
DATA laneBits<>+48(SB)/8, $0x0000200000001000
DATA laneBits<>+56(SB)/8, $0x0000800000004000
GLOBL laneBits<>(SB), RODATA|NOPTR, $64

// GATHER adds the coupling Y6 to the lanes of sum whose bit is set in half.
#define GATHER(half, bits, sum) \
	VPAND   half, bits, Y7; \
	VPSIGND Y7, Y6, Y7;     \
	VADDPS  Y7, sum, sum

// FIELD turns the sum over neighbours that are +1 into the field; Y8 is the sum over all.
#define FIELD(sum) \
	VADDPS sum, sum, sum; \
	VSUBPS Y8, sum, sum

// SIGNED sets Y7 to the charge Y6, negated in the lanes whose bit is set in half.
#define SIGNED(half, bits) \
	VPAND    half, bits, Y7; \
	VPCMPEQD Y7, bits, Y7;   \
	VPSLLD   $31, Y7, Y7;    \
	VPXOR    Y7, Y6, Y7

// WITHDRAW takes the node out of its group's totals at R14, and adds the rest's repulsion Y9 to the field.
#define WITHDRAW(half, bits, offset, field) \
	SIGNED(half, bits);          \
	VADDPS  offset(R14), Y7, Y7; \
	VMOVUPS Y7, offset(R14);     \
	VMULPS  Y9, Y7, Y7;          \
	VSUBPS  Y7, field, field

#define DEPOSIT(half, bits, offset) \
	SIGNED(half, bits);      \
	VMOVUPS offset(R14), Y9; \
	VSUBPS  Y7, Y9, Y9;      \
	VMOVUPS Y9, offset(R14)

// DECIDE shifts into AX the lanes in which the field exceeds the noise at DX times the temperature Y10.
#define DECIDE(offset, field) \
	VMULPS    offset(DX), Y10, Y7; \
	VSUBPS    field, Y7, Y7;       \
	VMOVMSKPS Y7, BX;              \
	SHLL      $8, AX;              \
	ORL       BX, AX

// func updateAVX2(b *bath)
TEXT ·updateAVX2(SB), NOSPLIT, $0-8
	MOVQ         b+0(FP), DI
	MOVQ         bath_start(DI), R8
	MOVQ         bath_links(DI), R9
	MOVQ         bath_spins(DI), R10
	MOVQ         bath_state(DI), R11
	MOVQ         bath_charges(DI), R12
	MOVQ         bath_from(DI), CX
	VMOVDQU      laneBits<>+0(SB), Y14
	VMOVDQU      laneBits<>+32(SB), Y13
	MOVL         $0x3f800000, AX
	VMOVD        AX, X12
	VPBROADCASTD X12, Y12
	VBROADCASTSS bath_warmth(DI), Y11
	JMP          nextNode

node:
	MOVQ   (R8)(CX*8), SI
	MOVQ   8(R8)(CX*8), R13
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y8, Y8, Y8
	CMPQ   SI, R13
	JGE    gathered

link:
	MOVL         (R9)(SI*8), AX
	VBROADCASTSS 4(R9)(SI*8), Y6
	VPBROADCASTW (R10)(AX*4), Y4
	VPBROADCASTW 2(R10)(AX*4), Y5
	VADDPS       Y6, Y8, Y8
	GATHER(Y4, Y14, Y0)
	GATHER(Y4, Y13, Y1)
	GATHER(Y5, Y14, Y2)
	GATHER(Y5, Y13, Y3)
	INCQ         SI
	CMPQ         SI, R13
	JLT          link

gathered:
	FIELD(Y0)
	FIELD(Y1)
	FIELD(Y2)
	FIELD(Y3)
	TESTQ        R12, R12
	JZ           draw
	MOVL         (R12)(CX*8), R14
	SHLQ         $7, R14
	ADDQ         bath_totals(DI), R14
	VBROADCASTSS 4(R12)(CX*8), Y6
	VBROADCASTSS bath_repulsion(DI), Y9
	VMULPS       Y6, Y9, Y9
	VPBROADCASTW (R10)(CX*4), Y4
	VPBROADCASTW 2(R10)(CX*4), Y5
	WITHDRAW(Y4, Y14, 0, Y0)
	WITHDRAW(Y4, Y13, 32, Y1)
	WITHDRAW(Y5, Y14, 64, Y2)
	WITHDRAW(Y5, Y13, 96, Y3)

draw:
	MOVQ         $const_multiplier, AX
	IMULQ        AX, R11
	MOVQ         $const_increment, AX
	ADDQ         AX, R11
	MOVQ         R11, DX
	SHRQ         $(64-const_noiseBits), DX
	MOVQ         bath_noise(DI), AX
	LEAQ         (AX)(DX*4), DX
	VMOVAPS      Y12, Y10
	CMPL         bath_warmth(DI), $0
	JEQ          decide
	MOVQ         bath_heat(DI), AX
	VBROADCASTSS (AX)(CX*4), Y10
	VMULPS       Y11, Y10, Y10
	VADDPS       Y12, Y10, Y10

decide:
	DECIDE(96, Y3)
	DECIDE(64, Y2)
	DECIDE(32, Y1)
	DECIDE(0, Y0)
	MOVL         AX, (R10)(CX*4)
	TESTQ        R12, R12
	JZ           done
	VPBROADCASTW (R10)(CX*4), Y4
	VPBROADCASTW 2(R10)(CX*4), Y5
	DEPOSIT(Y4, Y14, 0)
	DEPOSIT(Y4, Y13, 32)
	DEPOSIT(Y5, Y14, 64)
	DEPOSIT(Y5, Y13, 96)

done:
	INCQ CX

nextNode:
	CMPQ CX, bath_to(DI)
	JLT  node
	MOVQ R11, bath_state(DI)
	VZEROUPPER
	RET
