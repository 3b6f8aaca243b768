(* SPDX-License-Identifier: GPL-2.0 *)
(* Workload for OCaml: maps, hash tables, exceptions, garbage collection and calls to C.
   The argument is the iteration count. *)
module Words = Map.Make (String)

let checksum = ref 0

(* While C code runs, the return address of caml_c_call is in r4. *)
let[@inline never] call_c text = checksum := !checksum + int_of_string text
let[@inline never] inner () = call_c "123456789"; incr checksum
let[@inline never] outer () = for _ = 1 to 300 do inner () done

let[@inline never] count_words round =
  let table = Hashtbl.create 16 in
  let words = List.init 100 (fun index -> Printf.sprintf "%x:%d" (round * index) index) in
  List.iter (fun word ->
      let count = try Hashtbl.find table word with Not_found -> 0 in
      Hashtbl.replace table word (count + 1))
    (List.sort compare words);
  Hashtbl.fold Words.add table Words.empty

let () =
  let history = Array.make 200 Words.empty in
  for round = 1 to int_of_string Sys.argv.(1) do
    outer ();
    history.(round mod Array.length history) <- count_words round
  done
