struct Seat { explicit Seat(int row) : row(row) {} int row; };
