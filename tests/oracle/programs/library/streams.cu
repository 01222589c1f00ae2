// Formatting and parsing with iostream, iomanip, sstream and fstream.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

struct Point { int x, y; };
ostream &operator<<(ostream &out, const Point &p) { return out << '(' << p.x << ", " << p.y << ')'; }
istream &operator>>(istream &in, Point &p) { return in >> p.x >> p.y; }
enum Colour { red, green };

int main() {
    cout << 1.0 << " " << 1e-5f << " " << 123456789.0 << " " << 1.0 / 3 << " " << true << green << 'c' << (unsigned char)65 << endl;
    printf("printf stays in order\n");
    cout << setw(6) << -42 << left << setw(6) << 7u << "|" << internal << setfill('0') << setw(6) << -42L << right << setfill(' ') << "\n";
    cout << hex << -1 << " " << short(-2) << showbase << uppercase << " " << 255 << " " << 0 << oct << " " << 8 << dec << noshowbase << "\n";
    cout << scientific << 1234.5 << nouppercase << " " << fixed << setprecision(1) << 0.25 << " " << 1e70 << defaultfloat << " " << 25.0 << "\n";
    auto saved = cout.flags();
    cout.precision(4);
    cout << showpos << showpoint << 2.0 << " " << 3 << " " << 3u << boolalpha << setw(7) << false << "\n";
    cout.flags(saved);
    cout << numeric_limits<float>::infinity() << " " << (void *)0 << " " << (int *)256 << " " << setw(5) << string("ab") << Point{1, 2} << "\n";

    istringstream in("12 -3.5e1 word x 4 5 ff 99999999999 rest of line\nsecond,third");
    int i, h, big;
    double d;
    string word, line;
    char c;
    Point p;
    in >> i >> d >> word >> c >> p >> hex >> h >> dec;
    cout << i << " " << d << " " << word << " " << c << " " << p << " " << h << " " << in.good() << "\n";
    in >> big;
    cout << big << " " << in.fail() << "\n";
    in.clear();
    getline(in >> ws, line);
    cout << line << "|" << char(in.peek()) << "|";
    while (getline(in, word, ',')) cout << word << ";";
    cout << in.eof() << "\n";

    stringstream both;
    both << 10 << ' ' << Point{3, 4} << " 20 30";
    both >> i;
    both.ignore(numeric_limits<streamsize>::max(), ')');
    vector<int> rest((istream_iterator<int>(both)), istream_iterator<int>());
    cout << i << " " << rest.size() << " " << rest.back() << " " << both.str() << "\n";
    both.str("oops"), both.clear();
    cout << bool(both >> i) << i << "\n";
    ostringstream over("abcdef");
    over << "XY";
    cout << over.str() << " " << bool(cin >> i) << "\n";

    const char *path = "streams.tmp";
    {
        ofstream file(path);
        file << "P2 " << fixed << setprecision(2) << 1.5 << endl;
    }
    ofstream(path, ios::app | ios::binary).write("tail\n", 5);
    ifstream file(path, ios::ate);
    cout << file.tellg() << " ";
    file.seekg(0);
    file >> word >> d;
    stringstream all;
    all << file.rdbuf();
    file.close();
    cout << word << d << all.str() << file.is_open() << !ifstream("absent.txt") << "\n";
    remove(path);
}
