// The formatting macros, which become calls on a `Formatter`, and `error(…)`, which uses the prelude.
#include <bit>

#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::TypeKind;
using hir::FormatPiece;
using Macro = hir::Format::Macro;

// Every argument is evaluated, and borrowed, before anything is written.
Nodes keep_arguments(Frame& f, llvm::ArrayRef<FormatPiece> pieces, Nodes& statements) {
  Nodes places;
  for (const FormatPiece& piece : pieces) {
    const bool has_argument = piece.argument != hir::ExprId::none;
    places.push_back(has_argument ? f.b.keep_place(lower_place(f, piece.argument), statements) : NodeId::none);
  }
  return places;
}

// Writes to a `Formatter` that it declares among `statements`.
class Writer {
 public:
  Writer(Frame& f, NodeId formatter, Nodes& statements) : b_(f.b), site_(f.site()), statements_(statements) {
    const ir::LocalId local = b_.new_local(b_.type_of(formatter), ir::Local::Access::shared);
    statements_.push_back(b_.let(local, formatter));
    formatter_ = b_.address(b_.local(local), true);
  }

  void text(NameId text) {
    if (text != NameId::empty) statements_.push_back(write_text(text));
  }

  void argument(const FormatPiece& piece, NodeId place) {
    const bool has_spec = piece.width != 0 || (piece.style != ' ' && piece.style != 'p');
    if (has_spec) {
      send(lang().formatter_begin_argument,
           {b_.scalar(TypeId::u32, piece.width), b_.boolean(piece.zero_fill),
            b_.scalar(TypeId::char_, piece.style == 'p' ? ' ' : piece.style), b_.scalar(TypeId::u32, piece.precision)});
    }
    if (piece.style == 'p') {
      send(lang().formatter_write_address, address_bits(b_, place));
    } else {
      statements_.push_back(b_.types[b_.type_of(place)].kind == TypeKind::pointer ? write_pointer(place)
                                                                                  : write(place));
    }
    // A program's own `format` may set a spec, which must not reach the next placeholder.
    if (has_spec || may_set_spec(b_.type_of(place))) send(lang().formatter_end_argument, {});
  }

  void send(FunctionId method, llvm::ArrayRef<NodeId> arguments) {
    statements_.push_back(method_call(method, arguments));
  }

 private:
  const declare::LangItems& lang() const { return b_.program.lang; }

  bool may_set_spec(TypeId type) const {
    if (b_.types[type].is_address()) type = b_.types[type].inner();
    return type > TypeId::const_text && type != b_.program.nominals[lang().string].self_type;
  }

  NodeId method_call(FunctionId method, llvm::ArrayRef<NodeId> arguments) {
    Operands operands{formatter_};
    for (const NodeId argument : arguments) operands.push(argument);
    return call(b_, site_, method, {}, std::move(operands));
  }

  NodeId write_text(NameId text) { return method_call(lang().formatter_write_str, b_.text(TypeId::text, text)); }

  bool is_object(NodeId place) const {
    const declare::Type& type = b_.types[b_.type_of(place)];
    return type.is_address() && b_.types[type.inner()].kind == TypeKind::trait;
  }

  NodeId write(NodeId place) {
    if (is_object(place)) {
      const TypeId format = b_.types[b_.type_of(place)].inner();
      return call(b_, site_, lang().format_value, format, {b_.read(place), formatter_}, ir::Dispatch::object);
    }
    return call(b_, site_, lang().format_value, b_.type_of(place), {b_.address(place, false), formatter_});
  }

  NodeId write_pointer(NodeId pointer) {
    const TypeId target = b_.types[b_.type_of(pointer)].inner();
    const bool is_text = target == TypeId::str || target == TypeId::cstr;
    const NodeId place = is_text || is_object(pointer)
                             ? b_.temporary(b_.retype(pointer, b_.types.reference(target, false)), ir::Extent::scratch)
                             : b_.deref(pointer);
    return b_.branch(TypeId::void_, is_present(b_, pointer), write(place), write_text(b_.program.names.intern("null")));
  }

  Builder& b_;
  Site site_;
  Nodes& statements_;
  NodeId formatter_ = NodeId::none;
};

NodeId add_to_error(Builder& b, NodeId message, const FormatPiece& piece, NodeId value) {
  const TypeId type = b.type_of(value);
  const ir::FormatSpec spec{static_cast<uint16_t>(piece.width), static_cast<uint16_t>(piece.precision), piece.zero_fill,
                            static_cast<uint16_t>(piece.style == 'p' ? ' ' : piece.style)};
  Nodes arguments{message, value, b.add(Op::format_spec, TypeId::void_, {}, std::bit_cast<uint64_t>(spec))};
  if (piece.style == 'p') {
    arguments[1] = b.add(Op::cast, b.types.pointer(TypeId::void_, false), address_bits(b, value));
  } else if (is_integer(type)) {
    arguments[1] = b.cast(value, is_signed(type) ? TypeId::i64 : TypeId::u64);
    if (is_signed(type)) arguments.push_back(b.scalar(TypeId::u32, bit_width(type, b.program.input.pointer_bits)));
  }
  return b.helper(Helper::error_add, TypeId::void_, arguments);
}

}  // namespace

NodeId lower_error(Frame& f, hir::Format format, NodeId slot) {
  Builder& b = f.b;
  const llvm::ArrayRef<FormatPiece> pieces = f.body.pieces[format.pieces];
  Nodes statements;
  const NodeId code =
      format.extra == hir::ExprId::none ? b.scalar(TypeId::u32, 0) : b.keep(lower_value(f, format.extra), statements);
  const Nodes places = keep_arguments(f, pieces, statements);
  NodeId text = NodeId::none;
  if (pieces.empty() || (pieces.size() == 1 && places[0] == NodeId::none)) {
    text = b.text(TypeId::text, pieces.empty() ? NameId::empty : pieces[0].text);
  } else {
    const ir::LocalId local = b.new_local(TypeId::u8, ir::Local::Access::shared);
    statements.push_back(b.add(Op::error_text, TypeId::u8, {}, index_of(local)));
    const NodeId message = b.address(b.local(local), true);
    for (const auto [piece, place] : llvm::zip(pieces, places)) {
      if (piece.text != NameId::empty) {
        statements.push_back(b.helper(Helper::error_add, TypeId::void_, {message, b.text(TypeId::text, piece.text)}));
      }
      if (place != NodeId::none) statements.push_back(add_to_error(b, message, piece, place));
    }
    text = b.helper(Helper::error_text, TypeId::text, message);
  }
  statements.push_back(b.helper(Helper::fail, TypeId::void_, {slot, code, location(b, f.site()), text}));
  return b.sequence(statements);
}

NodeId lower_format(Frame& f, hir::Format format) {
  Builder& b = f.b;
  const declare::LangItems& lang = b.program.lang;
  Nodes statements;
  if (format.macro == Macro::error) {
    const NodeId error = b.variable(b.program.nominals[lang.error].self_type, NodeId::none, statements);
    statements.push_back(lower_error(f, format, b.address(error, true)));
    return b.sequence(statements, error);
  }

  const llvm::ArrayRef<FormatPiece> pieces = f.body.pieces[format.pieces];
  const NodeId target = format.macro == Macro::write ? b.keep(lower_value(f, format.extra), statements) : NodeId::none;
  const Nodes places = keep_arguments(f, pieces, statements);
  NodeId result = NodeId::none;
  NodeId panic_location = NodeId::none;
  NodeId formatter = NodeId::none;
  if (format.macro == Macro::format) {
    const TypeId string = b.program.nominals[lang.string].self_type;
    const NodeId out = b.variable(string, default_value(b, string), statements);
    formatter = call(b, f.site(), lang.formatter_string, {}, {b.address(out, true)});
    result = b.move(out);
  } else if (format.macro == Macro::write) {
    const bool is_string = b.types[f.type_of(format.extra)].inner() == b.program.nominals[lang.string].self_type;
    formatter = call(b, f.site(), is_string ? lang.formatter_string : lang.formatter_nested, {}, {target});
  } else if (format.macro == Macro::panic) {
    panic_location =
        format.extra == hir::ExprId::none ? location(b, f.site()) : b.keep(lower_value(f, format.extra), statements);
    formatter = call(b, f.site(), lang.formatter_for_panic, {}, {});
    result = b.helper(Helper::not_reached, TypeId::never);
  } else {
    const bool is_stdout = format.macro == Macro::print || format.macro == Macro::println;
    formatter = call(b, f.site(), is_stdout ? lang.formatter_stdout : lang.formatter_stderr, {}, {});
  }

  Nodes writes;
  Writer writer(f, formatter, writes);
  std::string tail;
  for (const auto [piece, place] : llvm::zip(pieces, places)) {
    if (place == NodeId::none) {
      tail = b.program.names[piece.text];
    } else {
      writer.text(piece.text);
      writer.argument(piece, place);
    }
  }
  if (format.macro == Macro::println || format.macro == Macro::eprintln) tail += '\n';
  writer.text(b.program.names.intern(tail));
  if (panic_location != NodeId::none) writer.send(lang.formatter_abort, panic_location);
  statements.push_back(b.block(writes));
  return b.sequence(statements, result);
}

}  // namespace dz::lower
