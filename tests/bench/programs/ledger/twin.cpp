// Writes a table of trades as CSV, parses it back, totals it by customer and prints a report. Much of it is floats as
// text.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

constexpr uint32_t ROUNDS = 6;
constexpr uint32_t ROWS = 100000;
constexpr uint32_t CUSTOMERS = 5000;

constexpr const char* GOODS[6] = {"iron", "timber", "healing potion", "silk", "dragon scale armour", "salt"};

// A linear congruential generator.
struct Dice {
  uint64_t state;

  // A number in [0, n).
  uint32_t below(uint32_t n) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return uint32_t(((state >> 32) * n) >> 32);
  }
};

uint64_t fold(uint64_t sum, uint64_t value) { return (sum ^ value) * 0x100000001B3; }

struct Trade {
  std::string customer;
  std::string good;
  int64_t count = 0;
  double price = 0;
  double rate = 0;
};

struct Account {
  uint32_t trades = 0;
  double spent = 0;
};

std::string make_table(Dice& dice) {
  std::string table;
  char buffer[128];
  for (uint32_t row = 0; row < ROWS; ++row) {
    uint32_t customer = dice.below(CUSTOMERS);
    const char* good = GOODS[dice.below(6)];
    uint32_t count = 1 + dice.below(250);
    double price = dice.below(1000000) / 128.0;
    double rate = (1 + dice.below(9999)) / 7001.0;
    table.append(buffer, std::snprintf(buffer, sizeof buffer, "guild-%05u,%s,%u,%.2f,", customer, good, count, price));
    table.append(buffer, std::to_chars(buffer, std::end(buffer), rate, std::chars_format::fixed).ptr);
    table += '\n';
  }
  return table;
}

// Takes what precedes the first `separator` off `text`.
std::string_view take_until(std::string_view& text, char separator) {
  std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

template <class T>
T parse(std::string_view field) {
  T value;
  auto [end, status] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (status != std::errc{} || end != field.data() + field.size()) throw std::runtime_error("bad number");
  return value;
}

Trade parse_trade(std::string_view line) {
  Trade trade;
  for (size_t column = 0; !line.empty(); ++column) {
    std::string_view field = take_until(line, ',');
    switch (column) {
      case 0: trade.customer = field; break;
      case 1: trade.good = field; break;
      case 2: trade.count = parse<int64_t>(field); break;
      case 3: trade.price = parse<double>(field); break;
      default: trade.rate = parse<double>(field);
    }
  }
  return trade;
}

std::string make_report(const std::vector<Trade>& trades) {
  std::unordered_map<std::string, Account> accounts;
  for (const Trade& trade : trades) {
    Account& account = accounts[trade.customer + "/" + trade.good];
    ++account.trades;
    account.spent += double(trade.count) * trade.price * trade.rate;
  }
  std::vector<std::string> keys;
  for (const auto& entry : accounts) keys.push_back(entry.first);
  std::sort(keys.begin(), keys.end());
  std::string report;
  char buffer[128];
  for (const std::string& key : keys) {
    const Account& account = accounts.at(key);
    report.append(
        buffer, std::snprintf(buffer, sizeof buffer, "%-32s %4u %14.3f\n", key.c_str(), account.trades, account.spent));
  }
  return report;
}

}  // namespace

int main() {
  Dice dice{22};
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    std::string table = make_table(dice);
    std::vector<Trade> trades;
    for (std::string_view rest = table; !rest.empty();) trades.push_back(parse_trade(take_until(rest, '\n')));
    std::string report = make_report(trades);
    uint64_t sum = 0;
    for (unsigned char byte : report) sum = fold(sum, byte);
    std::cout << "round " << round << ": " << table.size() << " bytes in, " << report.size() << " out, checksum " << sum
              << '\n';
  }
}
