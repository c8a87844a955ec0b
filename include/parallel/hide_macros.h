/* The user may have macros with the names of the headers' fields and parameters. parallel.h puts those aside here, and
 * ends with PAR_RESTORE_MACROS_. What its own macros expand to has no such plain names. */
#ifndef PARALLEL_HIDE_MACROS_H
#define PARALLEL_HIDE_MACROS_H

// clang-format off
#define PAR_PLAIN_NAMES_(m)                                                                                            \
    m(a) m(address) m(allowed) m(args) m(arity) m(async) m(at) m(b) m(backend) m(base) m(by_isa) m(bytes)              \
    m(call_probe) m(callable) m(class_of) m(code) m(context) m(cost) m(Count) m(count) m(definition) m(device)         \
    m(digest) m(element) m(end) m(file) m(first) m(flags) m(from) m(Function) m(function) m(functor) m(handler)        \
    m(has_atomics) m(has_bit_atomics) m(has_call) m(heads) m(Held) m(held) m(i) m(in) m(is_backend)                    \
    m(is_function_object) m(is_iterator) m(is_object) m(is_pointer) m(is_view) m(Iterator) m(kept) m(keys) m(Kind)     \
    m(kind) m(Last) m(Lasting) m(line) m(list) m(loop) m(Member) m(memory) m(merge) m(message) m(n) m(name)            \
    m(next_in_bucket) m(next_in_unit) m(no_fallback) m(offset) m(once) m(Operand) m(options) m(order) m(out) m(Owner)  \
    m(Parameter) m(parameter) m(parameters) m(Parts) m(Place) m(Places) m(pointer) m(queue) m(Record) m(records)       \
    m(repeat) m(repeatable) m(Result) m(result) m(scan) m(signature) m(site) m(slot) m(slots) m(source) m(spare)       \
    m(state) m(status) m(stream) m(task) m(text) m(threads) m(to) m(total) m(Type) m(type) m(unit) m(unwrap) m(value)  \
    m(value_size) m(values) m(vector) m(version) m(vetted) m(view) m(walks) m(where) m(whole) m(x)
// clang-format on

#define PAR_MACRO_PRAGMA_(text) _Pragma(#text)
#define PAR_PUSH_MACRO_(word) PAR_MACRO_PRAGMA_(push_macro(#word))
#define PAR_POP_MACRO_(word) PAR_MACRO_PRAGMA_(pop_macro(#word))
#define PAR_RESTORE_MACROS_ PAR_PLAIN_NAMES_(PAR_POP_MACRO_)

PAR_PLAIN_NAMES_(PAR_PUSH_MACRO_)

/* No macro can expand to #undef, so here is the list again. */
#undef a
#undef address
#undef allowed
#undef args
#undef arity
#undef async
#undef at
#undef b
#undef backend
#undef base
#undef by_isa
#undef bytes
#undef call_probe
#undef callable
#undef class_of
#undef code
#undef context
#undef cost
#undef Count
#undef count
#undef definition
#undef device
#undef digest
#undef element
#undef end
#undef file
#undef first
#undef flags
#undef from
#undef Function
#undef function
#undef functor
#undef handler
#undef has_atomics
#undef has_bit_atomics
#undef has_call
#undef heads
#undef Held
#undef held
#undef i
#undef in
#undef is_backend
#undef is_function_object
#undef is_iterator
#undef is_object
#undef is_pointer
#undef is_view
#undef Iterator
#undef kept
#undef keys
#undef Kind
#undef kind
#undef Last
#undef Lasting
#undef line
#undef list
#undef loop
#undef Member
#undef memory
#undef merge
#undef message
#undef n
#undef name
#undef next_in_bucket
#undef next_in_unit
#undef no_fallback
#undef offset
#undef once
#undef Operand
#undef options
#undef order
#undef out
#undef Owner
#undef Parameter
#undef parameter
#undef parameters
#undef Parts
#undef Place
#undef Places
#undef pointer
#undef queue
#undef Record
#undef records
#undef repeat
#undef repeatable
#undef Result
#undef result
#undef scan
#undef signature
#undef site
#undef slot
#undef slots
#undef source
#undef spare
#undef state
#undef status
#undef stream
#undef task
#undef text
#undef threads
#undef to
#undef total
#undef Type
#undef type
#undef unit
#undef unwrap
#undef value
#undef value_size
#undef values
#undef vector
#undef version
#undef vetted
#undef view
#undef walks
#undef where
#undef whole
#undef x

#endif
